export const TOKENS = {
  owner: "owner-token-for-tests-0123456789",
  viewer: "viewer-token-for-tests-0123456789",
  agent: "agent-key-for-tests-0123456789",
};

export const GUARDED = {
  TRIPWIRE_OWNER_TOKEN: TOKENS.owner,
  TRIPWIRE_VIEWER_TOKEN: TOKENS.viewer,
  TRIPWIRE_AGENT_KEYS: `ops-agent:${TOKENS.agent}`,
};
