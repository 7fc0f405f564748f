import { useLayoutEffect, useRef } from 'react';

const BOTTOM_GAP_PX = 28;

/** Makes a sticky element reach the bottom of the window, whatever banners are above it and however far the page has scrolled. */
export function useFillHeight<Target extends HTMLElement>() {
  const ref = useRef<Target>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const fit = () => {
      const top = Math.max(element.getBoundingClientRect().top, 0);
      element.style.height = `${window.innerHeight - top - BOTTOM_GAP_PX}px`;
    };
    // Alone on a narrow screen, it would otherwise open wherever the list had been scrolled to.
    if (element.offsetWidth === element.parentElement?.offsetWidth) window.scrollTo(0, 0);
    fit();
    const listening = new AbortController();
    for (const type of ['scroll', 'resize']) window.addEventListener(type, fit, { signal: listening.signal });
    // A banner that appears above it changes the size of <main>. Resizing inside the observer would be a loop.
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    observer.observe(element.closest('main') ?? document.body);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, []);
  return ref;
}
