export { getIncident as GET } from "@/lib/http/routes/payouts/incidents";
