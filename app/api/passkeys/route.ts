export { getPasskeys as GET, postPasskey as POST } from "@/lib/http/routes/passkeys";
