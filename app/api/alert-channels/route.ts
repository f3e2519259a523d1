import { byMethod } from "@/lib/http/methods";
import { getChannels, postChannel } from "@/lib/http/routes/alerts";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getChannels, postChannel);
