import { byMethod } from "@/lib/http/methods";
import { doctor } from "@/lib/http/routes/doctor";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(doctor);
