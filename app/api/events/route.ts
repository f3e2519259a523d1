export { events as GET } from "@/lib/http/routes/events";
