import { byMethod } from "@/lib/http/methods";
import { keepDriving } from "@/lib/http/keep-driving";
import { submit } from "@/lib/http/routes/intents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(keepDriving(submit));
