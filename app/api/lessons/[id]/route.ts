export { deleteLesson as DELETE, patchLesson as PATCH } from "@/lib/http/routes/lessons";
