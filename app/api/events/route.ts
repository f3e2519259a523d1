import { byMethod } from "@/lib/http/methods";
import { events } from "@/lib/http/routes/events";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(events);
