export const profiles = {
  found: 'Records of an earlier profile “{name}”',
  decide: 'Say whether it is one of today’s',
  title: 'Records of earlier profiles',
  about:
    'Their folders are gone. If one was copied or restored from a backup, say which profile it is now: that profile gets its history and conversations, and its agent tokens work again.',
  holds:
    '{revisions, plural, one {# revision} other {# revisions}} · {conversations, plural, one {# conversation} other {# conversations}} · {tokens, plural, one {# agent token} other {# agent tokens}}{restorePoints, plural, =0 {} one { · # restore point} other { · # restore points}}',
  which: 'The profile that it is now',
  claim: 'It is today’s “{profile}”',
  keepApart: 'No, keep them apart',
  claimed: '“{profile}” has its earlier records back',
};
