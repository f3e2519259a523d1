import { byMethod } from "@/lib/http/methods";
import { getLessons, postLesson } from "@/lib/http/routes/lessons";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getLessons, postLesson);
