import { byMethod } from "@/lib/http/methods";
import { getPeople, postPerson } from "@/lib/http/routes/people";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getPeople, postPerson);
