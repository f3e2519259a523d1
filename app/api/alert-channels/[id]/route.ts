import { byMethod } from "@/lib/http/methods";
import { deleteChannel, patchChannel } from "@/lib/http/routes/alerts";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(patchChannel, deleteChannel);
