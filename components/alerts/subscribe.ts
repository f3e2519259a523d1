/** Asks the browser for a push subscription, or throws what the person can do about its refusal. */
export async function subscribeToPush(applicationServerKey: string): Promise<PushSubscriptionJSON> {
  if (!isSecureContext) throw new Error("Browsers send notifications only to https addresses and to localhost.");
  if (!("PushManager" in window)) {
    throw new Error(
      "This browser has no notifications. On an iPhone, add Tripwire to the Home Screen and open it there.",
    );
  }
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("Notifications are blocked for this site. Allow them in the browser's settings, and try again.");
  }
  await navigator.serviceWorker.register("/sw.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }).catch(() => {
    throw new Error("The browser could not reach its push service. Check the connection, and try again.");
  });
  return subscription.toJSON();
}
