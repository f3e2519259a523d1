import { byMethod } from "@/lib/http/methods";
import { ready } from "@/lib/http/routes/operations";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(ready);
