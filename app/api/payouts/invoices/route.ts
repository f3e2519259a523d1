import { keepDriving } from "@/lib/http/keep-driving";
import { postInvoice } from "@/lib/http/routes/payouts";

export const POST = keepDriving(postInvoice);
