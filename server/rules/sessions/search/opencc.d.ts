declare module 'opencc-js/dict/*' {
  /** Pairs such as "體 体", parted by "|". */
  const table: string;
  export default table;
}
