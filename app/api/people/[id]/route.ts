import { byMethod } from "@/lib/http/methods";
import { deletePerson, patchPerson } from "@/lib/http/routes/people";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(deletePerson, patchPerson);
