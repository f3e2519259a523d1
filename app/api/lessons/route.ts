export { getLessons as GET, postLesson as POST } from "@/lib/http/routes/lessons";
