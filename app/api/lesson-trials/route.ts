export { postLessonTrial as POST } from "@/lib/http/routes/lessons";
