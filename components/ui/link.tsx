import NextLink from 'next/link';
import type { ComponentProps } from 'react';

/** Never prefetches: no page is static, and those requests would hold up the data that the page waits for. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} {...props} />;
}
