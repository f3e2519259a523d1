export { ownPolicy as GET } from "@/lib/http/routes/state";
