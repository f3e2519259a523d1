export { getInbox as GET, postMessage as POST } from "@/lib/http/routes/payouts/mail";
