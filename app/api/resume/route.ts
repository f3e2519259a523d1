export { resumeAll as POST } from "@/lib/http/routes/safety";
