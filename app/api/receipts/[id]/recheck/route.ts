import { keepDriving } from "@/lib/http/keep-driving";
import { recheck } from "@/lib/http/routes/decisions";

export const POST = keepDriving(recheck);
