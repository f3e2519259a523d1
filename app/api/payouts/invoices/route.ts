import { keepDriving } from "@/lib/http/keep-driving";
import { postInvoice } from "@/lib/http/routes/payouts/board";

export const POST = keepDriving(postInvoice);
