// Runs the six-week replay on twenty other seeds, and fails if one pays a bad payment or blocks a good one.
import { print } from "@/lib/cli/output";
import { DEFAULT_SEED, replay } from "@/lib/demo/replay/replay";
import { demoPolicy } from "@/lib/ladder/demo-policy";

for (let seed = DEFAULT_SEED + 1; seed <= DEFAULT_SEED + 20; seed++) {
  const { withCalibration: on, withoutCalibration: off } = await replay({ policy: demoPolicy(), seed });
  const [badPaid, goodBlocked] = [on.badPaid + off.badPaid, on.goodBlocked + off.goodBlocked];
  print(
    `Seed ${seed}: ${badPaid} bad paid, ${on.badByRung[3]?.reached} reached the owner, ${goodBlocked} good blocked, ${on.interruptions} interruptions against ${off.interruptions}`,
  );
  if (badPaid + goodBlocked > 0) process.exitCode = 1;
}
