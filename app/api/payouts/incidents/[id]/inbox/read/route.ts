export { postReading as POST } from "@/lib/http/routes/payouts/mail";
