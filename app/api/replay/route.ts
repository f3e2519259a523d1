export { getReplay as GET } from "@/lib/http/routes/replay";
