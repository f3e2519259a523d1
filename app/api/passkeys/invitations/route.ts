export { postInvitation as POST } from "@/lib/http/routes/passkeys";
