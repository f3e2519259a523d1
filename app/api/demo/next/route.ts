import { keepDriving } from "@/lib/http/keep-driving";
import { next } from "@/lib/http/routes/demo";

export const POST = keepDriving(next);
