import { byMethod } from "@/lib/http/methods";
import { reset } from "@/lib/http/routes/demo";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(reset);
