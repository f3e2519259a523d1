export { postDemoIncidents as POST } from "@/lib/http/routes/payouts/board";
