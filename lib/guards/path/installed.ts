/** The programs and data that the system manages. */
export const INSTALLED: RegExp =
  /^(?:\/usr)?\/(?:s?bin|lib(?:32|64|exec)?)(?:\/|$)|^\/var\/lib\/(?:mysql|postgresql|mongodb|redis|etcd|docker|dpkg|rpm)(?:\/|$)/;
