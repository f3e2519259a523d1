import { byMethod } from "@/lib/http/methods";
import { resumeAll } from "@/lib/http/routes/safety";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(resumeAll);
