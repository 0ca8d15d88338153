export function mountRecordings() {}
