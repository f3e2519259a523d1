import { keepDriving } from "@/lib/http/keep-driving";
import { submit } from "@/lib/http/routes/intents";

export const POST = keepDriving(submit);
