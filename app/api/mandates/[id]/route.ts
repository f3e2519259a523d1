export { deleteMandate as DELETE } from "@/lib/http/routes/mandates";
