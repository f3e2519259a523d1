export { ActionButton, DeleteButton, FileButton, type Trigger } from "./action-button";
export { ApiError, callApi, followEvents, type Call } from "./api";
export { answerChallenge, createCredential } from "./passkey";
export { toastError, useAction, type Done, type Outcome } from "./use-action";
