import { keepDriving } from "@/lib/http/keep-driving";
import { stepUp } from "@/lib/http/routes/decisions";

export const POST = keepDriving(stepUp);
