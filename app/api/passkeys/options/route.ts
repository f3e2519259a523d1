export { postEnrolmentOptions as POST } from "@/lib/http/routes/passkeys";
