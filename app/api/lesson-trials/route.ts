import { byMethod } from "@/lib/http/methods";
import { postLessonTrial } from "@/lib/http/routes/lessons";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postLessonTrial);
