import { byMethod } from "@/lib/http/methods";
import { postUnpause } from "@/lib/http/routes/agents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postUnpause);
