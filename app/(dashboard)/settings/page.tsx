import { AlertsSection } from "@/components/alerts/alerts-section";
import { PasskeysSection } from "@/components/passkeys/passkeys-section";
import { SigningKeys } from "@/components/proofs/signing-keys";
import { Health } from "@/components/settings/health";
import { Integrations } from "@/components/settings/integrations";
import { Card, Detail, Details, Mono, Notice, Page } from "@/components/ui";
import { describeLocation } from "@/lib/db/database";
import { guardedPage } from "@/lib/http/pages/guard";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Settings" };

export default guardedPage("viewer", ({ runtime, isOwner }) => {
  const { config, ports, live, notices } = runtime;
  const seesServer = isOwner && !config.publicDemo;
  return (
    <Page
      title="Settings"
      description={
        live
          ? "Live mode: payments move real money, and no mock runs."
          : "Demo mode: mocks fill in for whatever is not set up, and no real money moves."
      }
    >
      {isOwner &&
        notices.map((notice) => (
          <Notice key={notice} tone="warn" title="When Tripwire started">
            {notice}
          </Notice>
        ))}
      <Integrations ports={ports} live={live} />
      {seesServer && <Health />}
      <AlertsSection />
      <PasskeysSection />
      <SigningKeys />
      {seesServer && (
        <Card title="This server">
          <Details>
            <Detail label="Address" code={config.publicUrl} />
            <Detail label="Database" code={describeLocation(config.database)} />
            <Detail label="Sign-in">
              {config.ownerToken ? (
                "By the owner token, or a passkey"
              ) : (
                <>
                  Open to anyone on this machine. Set <Mono>TRIPWIRE_OWNER_TOKEN</Mono> to require it.
                </>
              )}
            </Detail>
            <Detail label="Bookkeeper">
              {config.viewerToken ? (
                "A read-only sign-in is set up"
              ) : (
                <>
                  Set <Mono>TRIPWIRE_VIEWER_TOKEN</Mono> for a read-only sign-in.
                </>
              )}
            </Detail>
          </Details>
        </Card>
      )}
    </Page>
  );
});
