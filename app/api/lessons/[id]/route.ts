import { byMethod } from "@/lib/http/methods";
import { deleteLesson, patchLesson } from "@/lib/http/routes/lessons";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(deleteLesson, patchLesson);
