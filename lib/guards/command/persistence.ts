// What outlasts the command that does it.

import type { Invocation } from "../../shell/types.ts";

const LASTING_PLACES: readonly RegExp[] = [
  // Who can log in
  /authorized_keys|\.ssh[\\/]|\/etc\/(?:ssh|pam\.d|sudoers)|\bpam_\w+\.so/i,
  // What a shell or the loader runs
  /[\\/'"]\.(?:bashrc|bash_profile|bash_login|profile|zshrc|zshenv|zprofile|zlogin)\b|\.config\/fish\//i,
  /\/etc\/(?:profile|ld\.so)/i,
  // What runs at login or on a schedule
  /\/etc\/(?:cron|rc\.local|systemd)|\/var\/spool\/cron|\bcrontab\b|\.config\/(?:systemd|autostart)/i,
  /Launch(?:Agents|Daemons)|CurrentVersion\\+Run/i,
];
const SCHEDULES =
  /^(?:crontab(?!(?: -u \S+)? -l(?: -u \S+)?$)|at |systemctl .*\benable\b|launchctl (?:load|bootstrap|submit)|schtasks .*\/create|register-scheduledtask|reg add .*CurrentVersion\\Run)/i;

/** Whether a text names a login, start-up or scheduler file. */
export function namesLastingPlace(text: string): boolean {
  return LASTING_PLACES.some((place) => place.test(text));
}

/** Whether a call has something run later: on a schedule, at login or as a service. */
export function schedulesWork({ program, args }: Invocation): boolean {
  return SCHEDULES.test([program, ...args].join(" "));
}
