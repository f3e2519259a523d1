import { byMethod } from "@/lib/http/methods";
import { keepDriving } from "@/lib/http/keep-driving";
import { next } from "@/lib/http/routes/demo";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(keepDriving(next));
