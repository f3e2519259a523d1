export { deleteRun as DELETE, getRun as GET, postRun as POST } from "@/lib/http/routes/payouts/agent";
