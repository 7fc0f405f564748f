import { expect, it } from 'vitest';
import { decodeText } from './encoding';

it.each([
  ['shift_jis', '緑茶が好き', '97ce928382aa8d4482ab'],
  ['big5', '使用者養了一隻貓。', 'a8cfa5ceaaccbe69a446a440b0a6bfdfa143'],
  ['big5', '喜歡綠茶\n§\n貓', 'b3dfc577baf1aff90aa1b10abfdf'],
  ['euc-kr', '사용자는 고양이를 키운다', 'bbe7bfebc0dab4c220b0edbee7c0ccb8a620c5b0bfeeb4d9'],
  ['gb18030', '茶', 'b2e8'],
  ['gb18030', '已归档', 'd2d1b9e9b5b5'],
  [
    'gb18030',
    'Her name is 张伟, and she prefers short answers.',
    '486572206e616d6520697320d5c5ceb02c20616e642073686520707265666572732073686f727420616e73776572732e',
  ],
  ['gb18030', 'Likes tea\r\n§\r\nLives here', '4c696b6573207465610d0aa1ec0d0a4c697665732068657265'],
  ['windows-1252', '“quoted”', '9371756f74656494'],
  ['windows-1252', 'Zoë', '5a6feb'],
])('recognises %s in %j', (encoding, text, hex) => {
  expect(decodeText(Buffer.from(hex, 'hex'))).toEqual({ text, encoding });
});

it('can be overruled, even for bytes that happen to be UTF-8', () => {
  const bytes = Buffer.from('c4a3cabd', 'hex');
  expect(decodeText(bytes).encoding).toBe('utf-8');
  expect(decodeText(bytes, 'gb18030').text).toBe('模式');
});
