import { byMethod } from "@/lib/http/methods";
import { keepDriving } from "@/lib/http/keep-driving";
import { stepUp } from "@/lib/http/routes/decisions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(keepDriving(stepUp));
