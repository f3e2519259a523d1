export { getCertificate as GET } from "@/lib/http/routes/payouts/incidents";
