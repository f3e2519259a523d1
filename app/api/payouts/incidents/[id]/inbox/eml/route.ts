export { postMailFile as POST } from "@/lib/http/routes/payouts/mail";
