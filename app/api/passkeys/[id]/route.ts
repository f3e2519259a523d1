export { deletePasskey as DELETE } from "@/lib/http/routes/passkeys";
